// The annotations of one attempt that name a requirement or a claim.
import type { TestInfo } from '@playwright/test';
import type { LinkAnnotation } from '../messages';
import { NAMES_A_LINK } from '../modifiers';

export class Annotations {
  readonly all: LinkAnnotation[] = [];
  private read = 0;

  constructor(private readonly info: TestInfo) {
    this.takeNew(true);
  }

  /** Gives the positions of those that were added since the last call. */
  takeNew(isDeclared = false): number[] | undefined {
    const { annotations } = this.info;
    if (!Array.isArray(annotations) || annotations.length === this.read) return undefined;
    const known = this.all.length;
    for (const annotation of annotations.slice(this.read)) {
      const [match, text] = [NAMES_A_LINK.exec(String(annotation?.type)), annotation?.description];
      if (match && text !== undefined) this.all.push({ isClaim: !!match[1], text: String(text), isDeclared });
    }
    this.read = annotations.length;
    return this.all.slice(known).map((_, position) => known + position);
  }
}
