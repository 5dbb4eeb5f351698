// A model's files, downloaded once and kept for any worker that needs them.

const MANIFEST = "manifest.json";
const SHARD = /^[a-z]+-[0-9a-f]+\.shard$/;

export class Shelf {
  /** @type {Map<string, Blob>} */
  #files = new Map();
  /** @type {{name: string, size: number}[]} */
  #shards = [];
  #received = 0;
  #abort = new AbortController();
  #source;
  #cache;
  #onProgress;

  /**
   * @param {string | Blob} source the address of a model's folder, or a zip of one
   * @param {RequestCache} cache
   * @param {(share: number) => void} onProgress
   */
  constructor(source, cache, onProgress) {
    this.#source = source;
    this.#cache = cache;
    this.#onProgress = onProgress;
  }

  /** @param {string[]} roles @returns {Promise<Map<string, Blob>>} */
  async take(...roles) {
    const isFirst = roles.includes("first");
    if (this.#source instanceof Blob) return new Map(isFirst ? [["model.zip", this.#source]] : []);
    if (!this.#files.has(MANIFEST)) await this.#list();
    const shards = this.#shards.filter(({ name }) => roles.includes(name.split("-")[0]));
    const names = [...shards.map(({ name }) => name), ...(isFirst ? [MANIFEST] : [])];
    const blobs = await Promise.all(names.map((name) => this.#file(name)));
    return new Map(names.map((name, place) => [name, blobs[place]]));
  }

  close() {
    this.#abort.abort();
  }

  /** Python judges the manifest. If it lists nothing here, Python will say why. */
  async #list() {
    const manifest = await new Response(await this.#file(MANIFEST)).json().catch(() => null);
    const listed = Array.isArray(manifest?.shards) ? manifest.shards : [];
    this.#shards = listed.filter((/** @type {any} */ shard) => SHARD.test(shard?.name));
  }

  /** @param {string} name */
  async #file(name) {
    const blob = this.#files.get(name) ?? (await this.#download(name));
    this.#files.set(name, blob);
    return blob;
  }

  /** @param {string} name */
  async #download(name) {
    const cut = () =>
      Promise.reject(new Error("The model could not be downloaded. Check the connection."));
    const options = { cache: this.#cache, signal: this.#abort.signal };
    const response = await fetch(this.#source + name, options).catch(cut);
    if (!response.ok || !response.body) {
      throw new Error(`The model's file ${name} is missing or refused (HTTP ${response.status}).`);
    }
    const total = this.#shards.reduce((sum, shard) => sum + Number(shard.size), 0);
    const reader = response.body.getReader();
    const parts = [];
    for (let part; !(part = await reader.read().catch(cut)).done;) {
      parts.push(part.value);
      this.#received += part.value.length;
      if (total) this.#onProgress(Math.min(this.#received / total, 1));
    }
    return new Blob(parts);
  }
}
