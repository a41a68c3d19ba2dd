// Making and finding elements. Text that is given here stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string | false | null | undefined)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (made);
}

/** @param {string} id Of an element of index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name Of a symbol of index.html. */
export function icon(name) {
  const SVG = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  const link = element("a", { href: URL.createObjectURL(contents), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Asks for files. It never resolves if the user cancels.
 * @param {string} [accept]
 * @returns {Promise<File[]>}
 */
export function chooseFiles(accept = "") {
  return new Promise((resolve) => {
    const input = /** @type {HTMLInputElement} */ (byId("chooser"));
    Object.assign(input, {
      accept,
      multiple: !accept,
      value: "",
      onchange: () => resolve(Array.from(input.files ?? [])),
    });
    input.click();
  });
}
