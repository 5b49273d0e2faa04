// Imports TypeScript, so it is loaded with `importSource`.
import { Source } from '../../shared/base/source.ts';
import { usage } from '../../shared/compiler/ruby/activity.ts';
import { parseJson } from '../../shared/language/values/json.ts';
import { run } from '../../shared/run/tasks/compile.ts';
import { batchJob } from '../../shared/workspace/batch-request.ts';

/** Whether a request of the batch protocol compiles, and whether it needs the VM once its types are known, as after a deploy. */
export function vmUse(request) {
  const job = batchJob(parseJson(new Source(undefined, request)));
  function compile() {
    const before = { ...usage };
    const { ok } = run(job);
    return { ok, ranCode: usage.compiles > before.compiles, ranTypes: usage.types > before.types };
  }
  const { ok, ranCode, ranTypes } = compile();
  return { ok, startsVm: ranCode || (ranTypes && compile().ranTypes) };
}
