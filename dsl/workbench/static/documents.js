// The open files. Text that is not saved is kept in the browser, with the version that it was typed over.
import { ask } from "./server.js";

export class Documents {
  constructor(folder) {
    this.prefix = `rulebrew:${folder}:`;
    this.open = new Map();
  }

  drafts() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${this.prefix}draft:`));
    return keys.map((key) => key.slice(`${this.prefix}draft:`.length));
  }

  recall(name) {
    return localStorage.getItem(this.prefix + name);
  }

  remember(name, value) {
    value === null ? localStorage.removeItem(this.prefix + name) : localStorage.setItem(this.prefix + name, value);
  }

  /** Gives the file as `{ text, saved, version }`, or `{ error }`. */
  async load(name) {
    const disk = await ask("load", { file: name });
    if (disk.error) return disk;
    const draft = JSON.parse(this.recall(`draft:${name}`));
    const saved = disk.version === null ? null : disk.text;
    const file = draft && draft.text !== saved ? { ...draft, saved } : { text: disk.text, saved, version: disk.version };
    this.open.set(name, file);
    return file;
  }

  edit(name, text) {
    const file = Object.assign(this.open.get(name), { text });
    this.remember(`draft:${name}`, this.isUnsaved(name) ? JSON.stringify({ text, version: file.version }) : null);
  }

  isUnsaved(name) {
    const file = this.open.get(name);
    return Boolean(file) && file.text !== file.saved;
  }

  async save(name, insists) {
    const file = this.open.get(name), { text } = file;
    const answer = await ask("save", { file: name, text, version: file.version, insists });
    if (!answer.error) {
      Object.assign(file, { saved: text, version: answer.version });
      this.edit(name, file.text);
    }
    return answer;
  }

  /** What every job is told: the file in the editor, and each text that stands in for a file. */
  about(name) {
    const names = [...this.open.keys()].filter((one) => one === name || this.isUnsaved(one));
    return { file: name, texts: Object.fromEntries(names.map((one) => [one, this.open.get(one).text])) };
  }
}
