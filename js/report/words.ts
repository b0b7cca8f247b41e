// Numbers, times and places as people read them.
import type { Location } from './data';

export const number = (value: number): string => value.toLocaleString('en');

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const place = (at: Location | null | undefined): string => (at ? `${at.file}:${at.line}` : '');

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1_000)} s`;
}

export const moment = (time: string): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
