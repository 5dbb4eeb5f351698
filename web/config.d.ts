/** `foreword site` writes config.js. Its addresses are relative to it. */
declare const config: {
  runtime: string;
  lock: string;
  wheels: Record<"msgpack" | "micropip" | "numpy", string>;
  models: { name: string; url: string }[];
};
export default config;
