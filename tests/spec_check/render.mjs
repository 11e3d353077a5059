// Run by .ci/steps/markdown, in an empty directory: gives the tools awkward words, and looks for the
// same words in the rendered reports.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

import { JSDOM } from "jsdom";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";

// Mermaid needs a document before it is loaded.
const { window } = new JSDOM("");
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import("mermaid");

const WORDS = [
  `Say "yes" or 'no'`,
  "Read a | b || c",
  "Join `a | b` and `<i>`",
  "Keep [x], [a](b), ![c](d) and [^1]",
  "Strip <b>bold</b> <img src=x> <br>",
  "Show &lt; &amp; #34; and #quot;",
  "Mind *a* _b_ ~~c~~ $d$ end",
  String.raw`Open C:\tmp\| and \<b> here`,
  'Draw A --> B; "] end {x} %% y',
  "Name 任务 and ✓",
];
// A code span stays one, and so loses its backticks.
const shown = (words) => words.replaceAll("`", "");

function run(tool, ...flags) {
  const { stdout, stderr, status } = spawnSync(tool, [...flags, "--markdown", "-r", "MARKDOWN"]);
  assert.ok(status === 0 || status === 1, `${tool}: ${stderr}`);
  const options = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
  const page = new JSDOM(micromark(stdout, options)).window.document;
  const ours = "h3, h4, p, table, thead, tbody, tr, th, td, strong, code, pre";
  assert.deepEqual([...page.body.querySelectorAll(`:not(${ours})`)].map((e) => e.outerHTML), []);
  return page;
}

function assertRows(page, expected) {
  const cells = (row) => JSON.stringify([...row.cells].map((cell) => cell.textContent));
  const rows = [...page.querySelectorAll("tr")].map(cells);
  for (const row of expected) {
    assert.ok(rows.includes(JSON.stringify(row)), `${JSON.stringify(row)} in\n${rows.join("\n")}`);
  }
}

const git = (...words) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...words]);
const write = (name, lines) => writeFileSync(`specs/001-a/${name}`, lines.join("\n") + "\n");
git("init", "-q");
git("commit", "-q", "--allow-empty", "-m", "start");
mkdirSync("specs/001-a", { recursive: true });
const question = (words) => `[NEEDS CLARIFICATION: ${words.replaceAll("]", "")}]`;
write("spec.md", WORDS.map((words, n) => `- **FR-${n}**: ${words}`));
write("plan.md", WORDS.map(question));
write("tasks.md", WORDS.map((words, n) => [
  `## Phase ${n}: ${words}`,
  `_Depends: ${n ? "Phase 0" : "none"}_`,
  `- [ ] T${n} ${words}`,
  `  - _Requirements: FR-${n}_`,
].join("\n\n")));
WORDS.forEach((words, n) => execFileSync("spec-tasks", ["--block", `T${n}`, "--note", words]));

const check = run("spec-check", "--list");
assertRows(check, WORDS.map((words, n) => [`FR-${n}`, `T${n}`, shown(words)]));
assertRows(check, WORDS.map((words, n) => [
  `specs/001-a/plan.md:${n + 1}`,
  "clarification",
  `${shown(question(words))} is open; write the answer in its place`,
]));

for (const flags of [[], ["--all"]]) {
  const page = run("spec-tasks", "--since", "HEAD", ...flags);
  const task = (words, n) => `T${n} ${shown(words)}`;
  assertRows(page, WORDS.map((words, n) => [task(words, n), "blocked", shown(words)]));
  assertRows(page, WORDS.map((words, n) => [task(words, n), "added", `Phase ${n}: ${shown(words)}`]));

  const source = page.querySelector("code.language-mermaid").textContent;
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  // The parser keeps `#34;` in this form until the graph is drawn.
  const decode = (text) => text.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCodePoint(code));
  const nodes = [...db.getVertices().values()];
  const labels = WORDS.map((words, n) => `Phase ${n}: ${words}<br>0/1`);
  assert.deepEqual(nodes.map((node) => decode(node.text)), labels);
  const edges = nodes.slice(1).map((node) => [nodes[0].id, node.id]);
  assert.deepEqual(db.getEdges().map((edge) => [edge.start, edge.end]), edges);
}
console.log("The reports render, and their words stay text");
