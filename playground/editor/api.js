// What the API's annotations say about a place in a Lua file: the names that fit there, the thing
// that is named there, and the call that it is in. It reads the text with patterns, so that code
// which is half typed is no trouble.

/** @typedef {{ name: string, type: string, optional?: boolean, doc?: string }} ApiValue */

/**
 * As scripts/dev/annotations.lua reads it, and `section` is its heading in the reference.
 * @typedef {object} ApiItem
 * @property {"function" | "class" | "alias"} sort
 * @property {string} name
 * @property {string} doc
 * @property {string} section
 * @property {string} [owner]
 * @property {string} [parent]
 * @property {string} [type]
 * @property {boolean} [is_method]
 * @property {boolean} [is_module]
 * @property {ApiValue[]} fields
 * @property {ApiValue[]} params
 * @property {ApiValue[]} returns
 * @property {string[]} overloads
 */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {"function" | "method" | "property" | "namespace" | "constant" | "keyword" | "variable"} sort
 * @property {string} [title] With its owner, as in "draw.circle".
 * @property {string} [type] Of its value, or of what it returns.
 * @property {string} [doc]
 * @property {string} [section]
 * @property {ApiValue[][]} [forms] The parameters of each way to call it.
 */

const KEYWORDS =
  "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";
const STANDARD = {
  "": "assert error getmetatable ipairs next pairs pcall print rawget rawset require select setmetatable tonumber tostring type",
  math: "abs acos asin atan ceil cos deg exp floor fmod huge log max min modf pi rad random sin sqrt tan tointeger type",
  string: "byte char find format gmatch gsub len lower match rep reverse sub upper",
  table: "concat insert move pack remove sort unpack",
  coroutine: "create isyieldable resume running status wrap yield",
  utf8: "char codepoint codes len offset",
};

// Only this much before a place is read for its context.
const REACH = 4000;
const STRINGS_AND_COMMENTS =
  /--\[(=*)\[[^]*?(?:\]\1\]|$)|--.*|\[(=*)\[[^]*?(?:\]\2\]|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g;
// Such as `world.at(…).pos`, once each pair of brackets has become "()".
const CHAIN = String.raw`[A-Za-z_]\w*(?:[.:]\w+|\s?\(\)|\s?"")*`;

/** @param {string} code */
function collapseBrackets(code) {
  /** @type {string[]} */
  const open = [""];
  for (const character of code) {
    if ("({[".includes(character)) {
      open.push(character);
    } else if (")}]".includes(character) && open.length > 1) {
      open.pop();
      open[open.length - 1] += "()";
    } else {
      open[open.length - 1] += character;
    }
  }
  return open;
}

/**
 * The code that leads up to a place, without comments or the insides of strings and closed brackets.
 * It is cut in pieces at each bracket that is still open.
 * @param {string} before
 */
function readContext(before) {
  const text = before.slice(before.lastIndexOf("\n", before.length - REACH) + 1).slice(-2 * REACH);
  /** @type {{ openString?: string, isComment?: boolean }} */
  const end = {};
  const code = text.replace(STRINGS_AND_COMMENTS, (found, _comment, _string, offset) => {
    const isLast = offset + found.length === text.length;
    if (found.startsWith("--")) {
      end.isComment = isLast;
      return "";
    }
    if (!isLast || /^(["']).*\1$/.test(found)) return '""';
    end.openString = found.slice(1);
    return "";
  });
  return { ...end, pieces: collapseBrackets(code) };
}

/** @param {string} overload As in "fun(x: number, y?: number): Vec". */
function parametersOf(overload) {
  const [, inside = ""] = /^fun\((.*?)\)(?::[^()]*)?$/.exec(overload) ?? [];
  return inside
    .split(/, (?=[\w.]+\??: )/)
    .filter(Boolean)
    .map((parameter) => {
      const [, name = parameter, mark, type = ""] = /^([\w.]+)(\??): (.*)$/.exec(parameter) ?? [];
      return { name, type, optional: mark === "?" };
    });
}

/**
 * @param {string} words
 * @param {Entry["sort"]} sort
 * @returns {Entry[]}
 */
const plainEntries = (words, sort) => words.split(" ").map((name) => ({ name, sort }));

export class Api {
  /** @type {Map<string, Entry[]>} By their owner, which is "" for the globals. */
  #members = new Map();
  /** @type {Map<string, ApiItem>} Classes and aliases. */
  #types = new Map();

  /** @param {ApiItem[]} items */
  constructor(items) {
    for (const item of items) this.#addItem(item);
    for (const [owner, names] of Object.entries(STANDARD)) {
      if (owner) this.#add("", { name: owner, sort: "namespace", type: owner });
      for (const entry of plainEntries(names, "function")) this.#add(owner, entry);
    }
  }

  /**
   * @param {string} owner
   * @param {Entry} entry
   */
  #add(owner, entry) {
    this.#members.set(owner, [...(this.#members.get(owner) ?? []), entry]);
  }

  /** @param {ApiItem} item */
  #addItem(item) {
    const { name, owner = "", doc, section } = item;
    const forms = item.overloads.map(parametersOf);
    if (item.sort === "function") {
      const title = owner ? owner + (item.is_method ? ":" : ".") + name : name;
      const sort = item.is_method ? "method" : "function";
      this.#add(owner, {
        name,
        sort,
        title,
        doc,
        section,
        type: item.returns[0]?.type,
        forms: [item.params, ...forms],
      });
      return;
    }

    this.#types.set(name, item);
    if (item.is_module) this.#add("", { name, sort: "namespace", title: name, type: name, doc, section, forms });
    for (const field of item.fields) {
      this.#add(name, { ...field, sort: "property", title: `${name}.${field.name}`, section });
    }
  }

  /**
   * @param {string | undefined} type Such as "Body?" or "Vec|Color".
   * @returns {Entry[]}
   */
  #membersOf(type) {
    const names = (type ?? "").split("|").map((name) => name.replace("?", ""));
    return names.filter(Boolean).flatMap((name) => {
      const item = this.#types.get(name);
      return [...(this.#members.get(name) ?? []), ...this.#membersOf(item?.parent ?? item?.type)];
    });
  }

  /**
   * The strings that a type lists.
   * @param {string} type
   * @returns {string[]}
   */
  #choicesOf(type) {
    const own = Array.from(type.matchAll(/"([^"]+)"/g), (match) => match[1]);
    const aliases = type.replace(/"[^"]*"/g, "").match(/\w+/g) ?? [];
    return [...own, ...aliases.flatMap((name) => this.#choicesOf(this.#types.get(name)?.type ?? ""))];
  }

  /**
   * @param {string} name
   * @param {string} source
   * @param {number} depth
   * @returns {Entry | undefined}
   */
  #findVariable(name, source, depth) {
    const global = this.#members.get("")?.find((entry) => entry.name === name);
    if (global) return global;
    if (name === "self" || name === "other") return { name, sort: "variable", type: "Body" };

    // A variable has the type of the first thing assigned to it that has one.
    for (const [, value] of depth > 0
      ? source.matchAll(new RegExp(String.raw`(?<![\w.:])${name} = (.{1,200})`, "g"))
      : []) {
      const [code, unclosed] = readContext(value).pieces;
      const [chain] = new RegExp(`^${CHAIN}`).exec(unclosed ? `${code}()` : code) ?? [];
      const type = chain && this.#resolve(chain, source, depth - 1)?.type;
      if (type) return { name, sort: "variable", type };
    }
    return undefined;
  }

  /** @param {Entry} callee */
  #resultOf(callee) {
    if (callee.sort === "function" || callee.sort === "method") return callee.type;
    return /\): (\S+)$/.exec(this.#types.get(callee.type ?? "")?.overloads[0] ?? "")?.[1];
  }

  /**
   * @param {string} chain
   * @param {string} source
   * @returns {Entry | undefined}
   */
  #resolve(chain, source, depth = 2) {
    const [first = "", ...steps] = chain.match(/\w+|\(\)|""/g) ?? [];
    let entry = this.#findVariable(first, source, depth);
    for (const step of steps) {
      if (!entry) break;
      if (/\w/.test(step)) entry = this.#membersOf(entry.type).find((member) => member.name === step);
      else entry = { name: "", sort: "variable", type: this.#resultOf(entry) };
    }
    return entry;
  }

  /**
   * What the code ends by naming.
   * @param {string} code
   * @param {string} source
   */
  #resolveEnd(code, source) {
    const [chain] = new RegExp(`(?<![\\w.:])${CHAIN}$`).exec(code.slice(-300).trimEnd()) ?? [];
    return chain ? this.#resolve(chain, source) : undefined;
  }

  /**
   * The call whose arguments the pieces end in.
   * @param {string[]} pieces
   * @param {string} source
   */
  #findCall(pieces, source) {
    // Lua lets a call leave out the round brackets of a single table or string.
    const isBracketed = pieces.length > 1 && pieces[pieces.length - 1].startsWith("(");
    const bare = this.#resolveEnd(pieces[pieces.length - 1], source);
    const callee = isBracketed ? this.#resolveEnd(pieces[pieces.length - 2], source) : undefined;
    const index = pieces[pieces.length - 1].split(",").length - 1;
    return { bare: bare && this.#withForms(bare), callee: callee && this.#withForms(callee), index };
  }

  /** @param {Entry} entry */
  #withForms(entry) {
    const forms = entry.forms ?? this.#types.get(entry.type ?? "")?.overloads.map(parametersOf);
    return forms?.length ? { ...entry, forms } : undefined;
  }

  /**
   * The types that a value may have if it starts where the pieces end.
   * @param {string[]} pieces
   * @param {string} source
   * @returns {string}
   */
  #expectedType(pieces, source) {
    const last = pieces[pieces.length - 1];
    const [, key] = /(\w+)\s*=\s*$/.exec(last) ?? [];
    if (key && last.startsWith("{")) {
      return (
        this.#membersOf(this.#expectedType(pieces.slice(0, -1), source)).find(({ name }) => name === key)?.type ?? ""
      );
    }

    const { bare, callee, index } = this.#findCall(pieces, source);
    const parameters = bare
      ? bare.forms.map((form) => form[0])
      : (callee?.forms ?? []).map((form) => form[index] ?? form.find(({ name }) => name === "..."));
    return parameters.map((parameter) => parameter?.type ?? "").join("|");
  }

  /**
   * The entries that fit at a place, and how many characters of one are typed already.
   * @param {string} source
   * @param {number} place
   * @returns {{ entries: Entry[], typed: number, isKey?: boolean }}
   */
  complete(source, place) {
    const { pieces, openString, isComment } = readContext(source.slice(0, place));
    if (isComment) return { entries: [], typed: 0 };
    if (openString !== undefined) {
      const choices = new Set(this.#choicesOf(this.#expectedType(pieces, source)));
      return { entries: Array.from(choices, (name) => ({ name, sort: "constant" })), typed: openString.length };
    }

    const last = pieces[pieces.length - 1];
    const [word] = /** @type {string[]} */ (/\w*$/.exec(last.slice(-100)));
    const before = last.slice(0, last.length - word.length);
    const typed = word.length;
    if (/^\d/.test(word) || /(?:\b\d+\.|\blocal )$/.test(before)) return { entries: [], typed };

    if (/(?<!\.)[.:]$/.test(before)) {
      const type = this.#resolveEnd(before.slice(0, -1), source)?.type ?? "Body|Vec";
      return {
        entries: unique(this.#membersOf(type).filter(({ sort }) => (sort === "method") === before.endsWith(":"))),
        typed,
      };
    }
    if (before.startsWith("{") && /[{,]\s*$/.test(before)) {
      const fields = this.#membersOf(this.#expectedType(pieces.slice(0, -1), source));
      const entries = fields.filter(({ sort, doc }) => sort === "property" && !doc?.startsWith("Read-only"));
      if (entries.length > 0) return { entries: unique(entries), typed, isKey: true };
    }

    const elsewhere = source.slice(0, place - typed) + source.slice(place);
    const words = elsewhere.replace(STRINGS_AND_COMMENTS, " ").match(/(?<![\w.:])[A-Za-z_]\w{2,}/g) ?? [];
    const own = plainEntries(Array.from(new Set(words)).join(" "), "variable");
    return { entries: unique([...(this.#members.get("") ?? []), ...plainEntries(KEYWORDS, "keyword"), ...own]), typed };
  }

  /**
   * The entry that is named by the word that ends at a place.
   * @param {string} source
   * @param {number} place
   */
  describe(source, place) {
    const { pieces, openString, isComment } = readContext(source.slice(0, place));
    if (isComment || openString !== undefined) return undefined;

    const last = pieces[pieces.length - 1];
    const [, key] =
      (last.startsWith("{") && /^\s*=(?!=)/.test(source.slice(place, place + 20)) && /[{,]\s*(\w+)$/.exec(last)) || [];
    const entry = key
      ? this.#membersOf(this.#expectedType(pieces.slice(0, -1), source)).find(({ name }) => name === key)
      : this.#resolveEnd(last, source);
    return entry?.title ? entry : undefined;
  }

  /**
   * The function whose brackets a place is in, and which argument it is at, from 0.
   * @param {string} source
   * @param {number} place
   */
  callAt(source, place) {
    const { pieces, isComment } = readContext(source.slice(0, place));
    if (isComment || /\bfunction\b/.test(pieces[pieces.length - 1])) return undefined;
    const { callee, index } = this.#findCall(pieces, source);
    return callee?.title ? { callee, index } : undefined;
  }
}

/**
 * The first of each name.
 * @param {Entry[]} entries
 */
function unique(entries) {
  const seen = new Set([""]);
  return entries.filter(({ name }) => !seen.has(name) && seen.add(name));
}
