// The three files of a drafted pack.
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { jsonIn } from "../../adapters/models/completion.ts";
import { DRAFT_MARK } from "../../reports/files/draft.ts";
import { type Draft, draftSchema, emptyDraft, slug } from "../../rig/draft/draft.ts";
import { fileError, readText } from "../../rig/inputs/read-file.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { schemaReference } from "../cli/init.ts";
import { writeWhole } from "../write-whole.ts";

const AGAIN = "Then draft again.";

export class DraftFolder {
  readonly path: string;
  readonly pack: string;
  readonly notes: string;
  readonly record: string;

  constructor(path: string) {
    this.path = path;
    this.pack = join(path, "pack.yaml");
    this.notes = join(path, "draft.md");
    this.record = join(path, "draft.json");
  }

  /** The last draft, or an empty one. It refuses a folder in which drafting would overwrite or hide the author's files. */
  async open(): Promise<Draft> {
    const rival = ["pack.yml", "pack.json"].map((name) => join(this.path, name)).find(existsSync);
    if (rival)
      throw fileError(rival, {
        cause: "A draft is written to pack.yaml, beside this pack.",
        cure: "Rename it to that, or name another folder.",
      });
    const foreign = {
      cause: "A draft has a file of this name, and this one is not a draft's.",
      cure: "Move it away, or name another folder.",
    };
    if ((await textIn(this.notes))?.includes(DRAFT_MARK) === false) throw fileError(this.notes, foreign);
    const kept = await textIn(this.record);
    const draft = kept === undefined ? undefined : draftSchema.safeParse(jsonIn(kept.replace(/^\uFEFF/, ""))).data;
    if (kept !== undefined && !draft) {
      const cure = "Restore it from version control. Or move it away: all of pack.yaml then counts as your own.";
      throw fileError(this.record, { cause: "This is not the record of a draft, or it is damaged.", cure });
    }
    await mkdir(this.path, { recursive: true }).catch((cause) => {
      const message = `The folder ${this.path} could not be made: ${messageOf(cause)}`;
      throw new RigError({ code: "bad-input", message, hint: "Give --out a folder that you can write to." });
    });
    return (
      draft ??
      emptyDraft(slug(basename(resolve(this.path)), "pack"), schemaReference(await realpath(this.path), "pack"))
    );
  }

  async readPack(): Promise<string | undefined> {
    if (existsSync(this.pack)) readText(this.pack, "pack");
    return textIn(this.pack);
  }

  save(draft: Draft): Promise<void> {
    return this.write(this.record, `${JSON.stringify(draft, null, 1)}\n`);
  }

  write(file: string, text: string): Promise<void> {
    return writeWhole(file, text, AGAIN);
  }
}

/** As it was saved, with any byte-order mark. */
async function textIn(file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  return readFile(file, "utf8").catch((cause) => {
    throw fileError(file, {
      cause: `The file could not be read: ${messageOf(cause)}`,
      cure: "Check that it is a file which you can read.",
    });
  });
}
