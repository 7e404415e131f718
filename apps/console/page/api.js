const token = new URLSearchParams(location.search).get("token") ?? "";

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * A path of the API. Parameters without a value are left out.
 * @param {(string | number)[]} parts
 * @param {Record<string, string | number | boolean | undefined> | null} [query]
 */
export function route(parts, query) {
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined && value !== "");
  const pairs = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return ["api", ...parts.map(encodeURIComponent)].join("/") + (pairs.length > 0 ? `?${pairs.join("&")}` : "");
}

/**
 * For a link, which cannot send a header.
 * @param {string} path
 */
export const withToken = (path) => `${path}${path.includes("?") ? "&" : "?"}token=${token}`;

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [content] a file, or else what to send as JSON
 * @returns {Promise<unknown>}
 */
export async function call(method, path, content) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const type = content instanceof Blob ? "application/octet-stream" : "application/json";
  const reply = await fetch(path, {
    method,
    body,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": type },
  });
  const json = await reply.json();
  if (!reply.ok) throw new Refusal(reply.status, json.error.message);
  return json;
}

/** @param {unknown} error */
export const messageOf = (error) =>
  error instanceof Refusal ? error.message : "the console did not answer; check that it is still running";
