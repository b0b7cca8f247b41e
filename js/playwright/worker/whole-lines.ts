// Holds back the start of a line that a test prints, so that no reporter puts its own words into the middle of a secret.
import type { Dispatch } from '../internals/ipc';
import { Lines } from '../runner/printed';

export class WholeLines {
  private readonly streams = { stdOut: new Lines(), stdErr: new Lines() };

  constructor(private readonly send: (dispatch: Dispatch) => void) {}

  /** Returns whether it has taken the message over. */
  take({ method, params }: Dispatch): boolean {
    if (method === 'stdOut' || method === 'stdErr') {
      this.print(method, this.streams[method].take(params.text ?? Buffer.from(params.buffer ?? '', 'base64')));
      return true;
    }
    if (method === 'testBegin' || method === 'testEnd' || method === 'done') this.finish();
    return false;
  }

  private finish(): void {
    for (const method of ['stdOut', 'stdErr'] as const) this.print(method, this.streams[method].rest());
  }

  private print(method: 'stdOut' | 'stdErr', text: string): void {
    if (text !== '') this.send({ method, params: { text } });
  }
}
