// Requests to the desk. A refusal becomes an error with the desk's own message.
const CONFLICT = 409;

export const root = document.body.dataset.root;
export const address = (path, query = {}) => `${root}/${path}?${new URLSearchParams(query)}`;

export async function post(path, body, query = {}) {
  const request = {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)};
  const response = await fetch(address(path, query), request).catch(() => {
    throw new Error("Not saved: the desk does not answer. Is grader mark still running?");
  });
  if (response.ok) return response;
  const {message} = await response.json().catch(() => ({message: "Not saved: use the desk's new link."}));
  throw Object.assign(new Error(message), {isConflict: response.status === CONFLICT});
}

export function parse(html) {
  // Made in this document, unlike a template's content, so that its pictures start to load at once.
  return Object.assign(document.createElement("div"), {innerHTML: html});
}
