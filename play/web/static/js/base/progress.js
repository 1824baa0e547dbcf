// Says what a slow answer is waiting for, and how far that has come.

import { el, fill, find, sleep } from "./dom.js";
import { t } from "./words.js";

const POLL_MS = 700;
const SLOW_MS = 4000; // With nothing to compile, a shorter wait is not worth a notice.

const banner = el("p", { id: "slow", role: "status" });
let waiting = 0;

/** @param {Progress} progress */
export const progressBar = ({ task, done, total }) => [
  t(`progress.${task}`),
  el("progress", { value: done, max: total }),
];

/**
 * What the server is compiling, if anything.
 * @returns {Promise<Progress | null>}
 */
const compiling = () =>
  fetch("/api/compiling")
    .then((answer) => (answer.ok ? answer.json() : null))
    .catch(() => null);

/** @param {() => boolean} answered */
async function showUntil(answered) {
  const began = performance.now();
  await sleep(POLL_MS);
  while (!answered()) {
    const progress = await compiling();
    if (!answered() && (progress || performance.now() - began > SLOW_MS)) {
      fill(
        banner,
        progress ? [progressBar(progress), el("small", {}, t("progress.once"))] : [t("slow"), el("progress")],
      );
      const front = find("#dialog[open]") ?? document.body;
      if (banner.parentElement !== front) front.append(banner);
    }
    await sleep(POLL_MS);
  }
}

/** @type {<Answer>(request: Promise<Answer>) => Promise<Answer>} */
export async function withProgress(request) {
  let answered = false;
  waiting += 1;
  showUntil(() => answered);
  try {
    return await request;
  } finally {
    answered = true;
    waiting -= 1;
    if (!waiting) banner.remove();
  }
}
