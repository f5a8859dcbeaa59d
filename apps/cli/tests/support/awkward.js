// A playbook whose names are legal, and are trouble for a careless export or page.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, setpiece } from "./setpiece.js";

export const NAMES = [
  ...["", " ", " padded ", 'say "hi"', "it's", "'", "a\\b\\", "\\u{41}", "a,b;c|d"],
  ...["two\nlines", "cr\r\nlf", "tab\there", "nul\u00001", "\u001b[31mred", "del\u007f"],
  ...["]]", "--[[", '"]=os.exit()--', "`{x}`", "%s", "#", "end", "func", "nil", "__index"],
  ...["=SUM(A1:A9)", "+1", "-1", "@cmd", "007", "1e3", "1/2", "2026-01-02", "Mar 5", "TRUE"],
  ...["<img src=x onerror=alert(1)>", "</script><!--", "&amp;", "{{ 1 }}", "__proto__"],
  ...["Éclair", "シュート", "⚽🥅", "ضربة", "a\u202eb", "line\u2028break", "tag\u{e0041}"],
  "W".repeat(255),
];

/** The shipped playbook in a new folder, with a move for each of NAMES if `awkward`. */
export function playbook(t, awkward) {
  const folder = join(scratch(t), "club");
  setpiece("new", folder);
  if (awkward) {
    const keys = NAMES.map((name) => JSON.stringify(name).replace("\u007f", "\\u007f"));
    const moves = keys.map((key) => `[moves.${key}]\nkind = "shot"\nfields.end = ${key}\n`);
    // Keywords of both languages, and a description that would end a comment or a tag.
    const about = 'description = "]] --\\n</dd><img src=x onerror=alert(1)>"';
    const fields = `[fields.end]\ntype = "text"\nrequired = false\n${about}\n[fields.func]\ntype = "integer"\nlist = true\ndefault = [1, 2]\n${about}\n`;
    writeFileSync(join(folder, "fields.toml"), fields);
    writeFileSync(join(folder, "movesets", "=it's ]] & é.toml"), moves.join(""));
    // No two alike, so that a name taken for another shows. `[cooldowns]` is the last table.
    const cooldowns = keys.map((key, at) => `${key} = "${at + 100} ticks"\n`);
    const balance = join(folder, "balance.toml");
    // These moves are `light`, and its shared cooldown is shorter than any of their own.
    const shared = '[categories.light]\nshared_cooldown = "150ms"';
    writeFileSync(balance, readFileSync(balance, "utf8").replace("[categories.light]", shared) + cooldowns.join(""));
  }
  return folder;
}

/** What the JSON export says of the playbook in `folder`. */
export function resolved(folder) {
  return JSON.parse(setpiece("export", folder, "--to", "json"));
}
