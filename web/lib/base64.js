/**
 * Encodes bytes as proto JSON expects them.
 * @param {Uint8Array} bytes
 */
export function toBase64(bytes) {
  // In pieces, because a function takes a limited number of arguments.
  let binary = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    binary += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return btoa(binary);
}

/**
 * Decodes either alphabet: the standard one, or the one for URLs.
 * @param {string} text
 */
export function fromBase64(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
