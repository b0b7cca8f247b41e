// Our support code. Cypress loads it in the browser, before the user's. It adds no hook and no command to any test.
import { Attempt } from './attempt';
import { type Command, Cypress, settings, type TestAttributes } from './cypress';
import { Learner } from './learner';
import { Prober } from './prober';
import { type Call, callOf } from './use';

let attempt: Attempt | undefined;
let handler: Learner | Prober | undefined;
const calls = new WeakMap<Command, Call>();

Cypress.on('test:before:run', (attributes: TestAttributes, test: { titlePath(): string[] }) => {
  attempt = new Attempt(attributes, test.titlePath());
  handler = settings.locators ? new { learn: Learner, probe: Prober }[settings.locators](attempt) : undefined;
});

Cypress.on('test:after:run', (attributes: TestAttributes) => {
  handler?.effects.listen(true);
  handler?.end(attributes.state === 'passed');
  attempt?.end(attributes);
  [attempt, handler] = [undefined, undefined];
});

Cypress.on('command:start', (command: Command) => {
  if (/^(visit|reload|go)$/.test(command.get('name'))) handler?.effects.listen(true);
  attempt?.commandBegan(command);
});

Cypress.on('command:end', (command: Command) => {
  const call = calls.get(command);
  if (call) handler?.found(call);
  attempt?.commandEnded(command, false);
});

// An assertion that the query before it has already retried is "skipped".
Cypress.on('skipped:command:end', (command: Command) => attempt?.commandEnded(command, false));
// A listener for `fail` would itself make a failure pass.
Cypress.on('command:failed', (command?: Command) => command && attempt?.commandEnded(command, true));
Cypress.on('log:added', (attributes: object) => attempt?.logged(attributes));

for (const name of settings.locators ? ['get', 'find', 'contains'] : []) {
  Cypress.Commands.overwriteQuery(name, function (original, ...args) {
    const plain = original.apply(this, args);
    // Other commands call `get` for themselves.
    const call = this?.get('name') === name && this.get('args')[0] === args[0] ? callOf(this) : undefined;
    if (!call) return plain;
    calls.set(this, call);
    return handler instanceof Prober ? handler.query(this, call, plain) : plain;
  });
}
