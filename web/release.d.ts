/** `foreword site` writes this at the top of sw.js. */
declare const RELEASE: { name: string; files: Record<string, string> };
