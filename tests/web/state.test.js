// The modules that hold state and draw nothing run in Node as they are.

import assert from "node:assert/strict";
import { test } from "node:test";

import { playCheckers, readCheckers, writeCheckers } from "../../web/problems/checkers.js";
import { playChess, readFen, writeFen } from "../../web/problems/chess.js";
import { MAX_STEPS, Recording } from "../../web/watch/recording.js";
import { layOutTree } from "../../web/watch/tree-layout.js";

/**
 * A random search, and the path that a plain stack gives after each of its steps.
 * @param {number} seed
 */
function randomSearch(seed) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const recording = new Recording({ permutations: {} });
  /** @type {Api.Step[]} */
  let stack = [];
  const paths = [stack];
  for (let depth = 0; paths.length < 600; paths.push(stack)) {
    const [draw, value] = [random(), String(paths.length)];
    /** @type {Api.Step} */
    let step = { action: "ACTION_REJECT", depth: depth + 1, value };
    if (draw < 0.3) step = { action: "ACTION_CHOOSE", depth: ++depth, value };
    else if (draw < 0.45) step = { action: "ACTION_INFER", depth, value };
    else if (draw < 0.75 && depth > 0) step = { action: "ACTION_UNCHOOSE", depth: depth--, value };
    if (draw < 0.45) stack = [...stack, step];
    stack = stack.filter((held) => (held.depth ?? 0) <= depth);
    recording.add(draw > 0.97 ? { solutions: { solutions: [{}] } } : { steps: { steps: [step] } });
  }
  return { recording, paths };
}

test("any position of a recording has the path that a replay reaches", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const { recording, paths } = randomSearch(seed);
    paths.forEach((path, position) => {
      const values = recording.sceneAt(position).path.map(({ value }) => value);
      assert.deepEqual(
        values,
        path.map(({ value }) => value),
        `seed ${seed}, step ${position}`,
      );
    });
  }
});

test("a layout shows the current node, collapses failures, and has no overlap", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const { recording } = randomSearch(seed);
    for (let position = 0; position < recording.length; position += 23) {
      const collapse = position % 2 === 0;
      const nodes = layOutTree(recording, position, { collapse, labelOf: ({ value }) => value });
      assert(nodes.some(({ step }) => step === recording.at(position).node));
      const rightEdges = new Map();
      for (const { step, x, width, status, children } of nodes) {
        assert(x - width / 2 > (rightEdges.get(step.depth) ?? -Infinity), `seed ${seed}`);
        assert(!collapse || status !== "failed" || children.length === 0);
        rightEdges.set(step.depth, x + width / 2);
      }
    }
  }
});

test("a recording stops at its limit, and claims no result", () => {
  const recording = new Recording({ permutations: {} });
  recording.add({ steps: { steps: Array(MAX_STEPS + 5).fill({ action: "ACTION_REJECT" }) } });
  assert.deepEqual([recording.length, recording.state], [MAX_STEPS, "truncated"]);
  assert.equal(recording.summary, undefined);
});

test("castling, en passant and promotion move the right pieces", () => {
  const { squares } = readFen("r3k3/6P1/8/3pP3/8/8/8/4K2R w Kq d6");
  const after = playChess(squares, ["e5d6", "e8c8", "e1g1", "c8b8", "g7g8n"]);
  assert.equal(
    writeFen({ squares: after, whiteToMove: false }),
    "1k1r2N1/8/3P4/8/8/8/8/5RK1 b - -",
  );
});

test("a double jump takes both men, and crowns on the last row", () => {
  const { squares } = readCheckers("B:W18,27,K1:B14-15");
  const after = playCheckers(squares, ["14x23x32"]);
  assert.equal(writeCheckers({ squares: after, whiteToMove: true }), "W:WK1:B15,K32");
});
