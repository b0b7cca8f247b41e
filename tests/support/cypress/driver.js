// Stands in for Cypress's driver: a queue of commands with its events, in the order that its source has them.
const [listeners, tests, titles, queue, state] = [{}, [], [], [], {}];
const emit = (event, ...args) => (listeners[event] ?? []).map((listener) => listener(...args));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const failure = (message) => Object.assign(new Error(message), { name: 'AssertionError' });
const frame = document.body.appendChild(document.createElement('iframe'));
const { $ } = window;
let config;

const queries = {
  get: (selector) => () => $(frame.contentDocument).find(selector),
  find: (selector) => (subject) => subject.find(selector),
  contains: (text) => (subject) => (subject ?? $(frame.contentDocument.body)).find(`:contains("${text}")`).last(),
};
const actions = {
  visit: (_, url) => new Promise((onload) => Object.assign(frame, { onload, src: config.baseUrl + url })),
  click: (subject) => void subject[0].click(),
  type: (subject, text) => void subject.val(text),
  // oxlint-disable-next-line no-thenable -- It is one of Cypress's commands.
  then: (subject, callback) => void callback(subject),
};
const holds = {
  exist: (it) => it.length > 0,
  'not.exist': (it) => it.length === 0,
  'have.text': (it, text) => it.text() === text,
};

function chainer(chainerId) {
  const enqueue = (name, args) => {
    const attributes = { name, args, chainerId, userInvocationStack: new Error().stack, prev: queue.at(-1) };
    const command = { get: (key) => attributes[key], set: (key, value) => (attributes[key] = value) };
    queue.at(-1)?.set('next', command);
    queue.push(command);
    return chainer(chainerId);
  };
  return Object.fromEntries(
    [...Object.keys({ ...queries, ...actions }), 'should'].map((name) => [name, (...args) => enqueue(name, args)]),
  );
}

async function retry(command, subject) {
  const [query, started] = [queries[command.get('name')].apply(command, command.get('args')), Date.now()];
  const [chainer, value] = command.get('next')?.get('name') === 'should' ? command.get('next').get('args') : ['exist'];
  for (const timeout = command.get('timeout') ?? config.defaultCommandTimeout; ; await pause(50)) {
    const found = query(subject);
    if (holds[chainer](found, value)) return found;
    const why = found.length
      ? `expected '<p>' to ${chainer} '${value}'`
      : `Expected to find element: \`${command.get('args')[0]}\`, but never found it.`;
    if (Date.now() - started > timeout) throw failure(`Timed out retrying after ${timeout}ms: ${why}`);
  }
}

async function runQueue() {
  let subject;
  for (const command of queue) {
    const name = command.get('name');
    if (command.get('prev')?.get('chainerId') !== command.get('chainerId')) subject = undefined;
    if (name !== 'should') emit('command:start', command);
    try {
      if (queries[name]) subject = await retry(command, subject);
      else await actions[name]?.(subject, ...command.get('args'));
    } catch (error) {
      emit('command:failed', command, error);
      return emit('fail', error).length > 0 ? undefined : { name: error.name, message: error.message, stack: '' };
    }
    emit(name === 'should' ? 'skipped:command:end' : 'command:end', command);
  }
}

window.setUp = (spec, given) => {
  config = given;
  const on = (event, listener) => (listeners[event] ??= []).push(listener);
  const overwriteQuery = (name, own, original = queries[name]) =>
    (queries[name] = function (...args) {
      return own.call(this, original, ...args);
    });
  const it = (title, body) => tests.push({ title: [...titles, title], body });
  const equal = (a, b) => {
    emit('log:added', { name: 'assert', state: a === b ? 'passed' : 'failed' });
    if (a !== b) throw failure(`expected ${a} to equal ${b}`);
  };
  Object.assign(window, {
    Cypress: { on, spec, $, config: (name) => config[name], Commands: { overwriteQuery } },
    cy: new Proxy(
      { on, state: (name) => state[name] },
      { get: (own, name) => own[name] ?? chainer(Math.random())[name] },
    ),
    it: Object.assign(it, { skip: (title) => it(title) }),
    describe: (title, body) => (titles.push(title), body(), titles.pop()),
    expect: (a) => ({ to: { equal: (b) => equal(a, b) } }),
  });
  Object.assign(state, { window: frame.contentWindow, runnable: { type: 'test' } });
};

window.runAll = async () => {
  const results = [];
  for (const [at, { title, body }] of tests.entries()) {
    const retries = config.retries ?? 0;
    for (let currentRetry = 0; currentRetry <= retries && results[at]?.state !== 'passed'; currentRetry++) {
      const attributes = { id: `r${at}`, currentRetry, retries };
      [queue.length, listeners.fail] = [0, []];
      emit('test:before:run', attributes, { titlePath: () => title });
      body?.();
      const err = await runQueue();
      results[at] = { title, state: !body ? 'pending' : err ? 'failed' : 'passed', displayError: err?.message ?? null };
      emit('test:after:run', { ...attributes, state: results[at].state, err });
    }
  }
  return results;
};
