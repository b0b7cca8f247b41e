// The limits of YAML cases.
import { isInvalid, isRed, MB, padded, run, times, validate } from './projects.mjs';

const EXEC = { action: 'exec', command: 'git --version' };
const ASSERT = { action: 'assert', assertion: { type: 'exit_code', expected: 0 } };
const SET = { action: 'set', vars: { a: 1 } };
const loop = (rounds, ...body) => ({ action: 'loop', max_iterations: rounds, body });
const aCase = (steps, more) => ({ 'a.case.yaml': JSON.stringify({ ...more, steps: [EXEC, ASSERT, ...steps] }) + '\n' });
const printing = (bytes, more) => ({ action: 'exec', command: `head -c ${bytes} /dev/zero | tr '\\0' a`, ...more });

export default [
  {
    name: "a case's aliases, in MB",
    limit: 20,
    margin: 2,
    files: (size) => ({
      'a.case.yaml': `vars: { a: &a ${'a'.repeat(MB)}, b: [${times(size - 1, () => '*a')}] }\nsteps: ${JSON.stringify([EXEC, ASSERT])}`,
    }),
    words: validate,
    isPast: isInvalid,
  },
  {
    name: "bytes of a case's file",
    limit: 5 * MB,
    files: (size) => ({ 'a.case.yaml': padded(aCase([])['a.case.yaml'], size, '#') }),
    words: validate,
    isPast: isInvalid,
  },
  {
    name: 'nesting of a case',
    limit: 64,
    margin: 3,
    files: (size) => aCase([], { vars: { a: JSON.parse('['.repeat(size - 2) + ']'.repeat(size - 2)) } }),
    words: validate,
    isPast: isInvalid,
  },
  {
    name: 'calls of a case',
    limit: 16,
    files(size) {
      const flow = (at) => [`f${at}`, { steps: [at + 1 < size ? { action: 'call', flow: `f${at + 1}` } : SET] }];
      return aCase([{ action: 'call', flow: 'f0' }], { define: Object.fromEntries(times(size, flow)) });
    },
    words: validate,
    isPast: isInvalid,
  },
  { name: 'rounds of a loop', limit: 10_000, files: (size) => aCase([loop(size, SET)]), words: run, isPast: isRed },
  {
    name: 'steps of a case, in hundreds',
    limit: 1_000,
    margin: 25,
    files: (size) => aCase([loop(size, ...times(100, () => SET))]),
    words: run,
    isPast: isRed,
  },
  {
    name: 'commands that a case has going',
    limit: 100,
    files: (size) => aCase(times(size, () => ({ action: 'terminal', command: 'cat' }))),
    words: run,
    isPast: isRed,
  },
  {
    name: "a case's variable",
    limit: 16 * MB,
    margin: 10,
    files: (size) => aCase([printing(size, { capture: ['stdout'] }), { action: 'set', vars: { a: '${stdout}' } }]),
    words: run,
    isPast: isRed,
  },
  {
    name: "what a case's command prints",
    limit: 128 * MB,
    files: (size) => aCase([printing(size)]),
    words: run,
    isPast: isRed,
  },
];
