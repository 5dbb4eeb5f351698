// Values kept in IndexedDB. Sites that share an origin are kept apart by their paths.

export const SCOPE = `foreword ${new URL("../../", import.meta.url).pathname}`;

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(values: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>}
 */
async function transact(mode, act) {
  const transaction = (await connect()).transaction("values", mode);
  const request = act(transaction.objectStore("values"));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @type {Promise<IDBDatabase> | null} */
let connection = null;

function connect() {
  connection ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(SCOPE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("values");
    opening.onerror = () => ((connection = null), reject(opening.error));
    opening.onsuccess = () => {
      const database = opening.result;
      // The browser closes it when site data is cleared. The next use opens a new one.
      database.onclose = database.onversionchange = () => ((connection = null), database.close());
      resolve(database);
    };
  });
  return connection;
}

/** @param {string} key @returns {Promise<any>} */
export const read = (key) => transact("readonly", (values) => values.get(key));

/** @param {string} prefix @returns {Promise<any[]>} */
export const readAll = (prefix) =>
  transact("readonly", (values) => values.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));

/** @param {string} key @param {unknown} value */
export const write = (key, value) => transact("readwrite", (values) => values.put(value, key));

/** @param {string} key */
export const remove = (key) => transact("readwrite", (values) => values.delete(key));

/**
 * Run a task while no other tab runs one of this name. Only secure pages have locks.
 * @template T @param {string} name @param {() => Promise<T>} task @returns {Promise<T>}
 */
export const exclusively = async (name, task) =>
  navigator.locks ? navigator.locks.request(`${SCOPE} ${name}`, task) : task();
