// Joins what our code in the browser saw to the results that Cypress itself gives for each spec.
import path from 'node:path';
import type { Named, Said, SpecResults, Supervisor } from './messages';

interface Known {
  key: string;
  titles: string;
  begun: number;
  /** Of its latest attempt, once that has ended. */
  status?: string;
}

const STATUSES: Record<string, string> = { passed: 'passed', failed: 'failed', pending: 'skipped' };

export class Results {
  hasBegun = false;
  private readonly specs = new Map<string, Map<string, Known>>();
  private readonly awaited = new Set<string>();
  private readonly files: string[] = [];
  private outputs: string[] = [];

  constructor(
    private readonly supervisor: Supervisor,
    private readonly project: string,
  ) {}

  hear(said: Said): unknown {
    const { tell, ask } = this.supervisor;
    this.hasBegun ||= said.type !== 'set-up';
    if (said.type === 'set-up') {
      this.files.push(...said.files);
      this.outputs = said.outputs;
    } else if (said.type === 'run-began') {
      said.specs.forEach((spec) => this.awaited.add(spec));
      if (said.browser) tell({ type: 'tools', versions: { [said.browser.name]: said.browser.version } });
    } else if (said.type === 'spec-ended') {
      this.specEnded(said.spec, said.results);
    } else if (said.type === 'locators') {
      return ask({ ...said, key: this.known(said.test).key });
    } else {
      const known = this.known(said.test);
      // Cypress starts a test again, with no failure, when its first visit goes to another origin.
      if (known.begun > said.retry && known.status) return null;
      if (known.begun <= said.retry) tell({ type: 'began', key: known.key });
      [known.begun, known.status] = [said.retry + 1, undefined];
      if (said.type === 'ended')
        tell({ ...said, key: known.key, status: (known.status = STATUSES[said.status] ?? 'interrupted') });
    }
    return null;
  }

  finish(config: string): void {
    for (const spec of this.awaited) this.fail(spec, 'Cypress gave no results for this spec.');
    const files = [config, ...this.files, ...[...this.specs.keys()].map((spec) => path.resolve(this.project, spec))];
    this.supervisor.tell({ type: 'planned', files, outputs: this.outputs, dropped: [] });
    this.supervisor.tell({ type: 'finished' });
  }

  private testsOf(spec: string): Map<string, Known> {
    return this.specs.get(spec) ?? this.specs.set(spec, new Map()).get(spec)!;
  }

  private known({ spec, id, titles, line }: Named): Known {
    const [tests, key, file] = [this.testsOf(spec), `${spec} ${id}`, path.resolve(this.project, spec)];
    if (!tests.has(id)) {
      tests.set(id, { key, titles: JSON.stringify(titles), begun: 0 });
      this.supervisor.tell({ type: 'tests', tests: [{ key, file, titles, line: line?.file === file ? line : null }] });
    }
    return tests.get(id)!;
  }

  private fail(spec: string, message: string): void {
    this.supervisor.tell({
      type: 'error',
      message,
      at: { file: path.resolve(this.project, spec), line: 1, column: 1 },
    });
  }

  private specEnded(spec: string, results: SpecResults | null): void {
    const { tell } = this.supervisor;
    if (results) this.awaited.delete(spec);
    if (results?.error) this.fail(spec, results.error);
    const unmatched = [...this.testsOf(spec).values()];
    for (const [at, { title, state, displayError, duration }] of (results?.tests ?? []).entries()) {
      const position = unmatched.findIndex(({ titles }) => titles === JSON.stringify(title));
      const known =
        position < 0 ? this.known({ spec, id: `#${at}`, titles: title }) : unmatched.splice(position, 1)[0]!;
      const status = STATUSES[state];
      if (known.status && known.status !== 'failed' && status === 'failed')
        this.fail(spec, `Cypress failed ${JSON.stringify(title.join(' › '))} after its end: ${displayError}`);
      // One that a failed hook kept from running stays without a result.
      if (known.status || !status) continue;
      if (status !== 'skipped') tell({ type: 'not-observed', what: 'the assertions of some tests' });
      if (known.begun === 0) tell({ type: 'began', key: known.key });
      const error = displayError ? { message: displayError.split('\n    at ')[0] } : null;
      tell({ type: 'ended', key: known.key, status, durationMs: Math.round(duration ?? 0), error });
    }
  }
}
