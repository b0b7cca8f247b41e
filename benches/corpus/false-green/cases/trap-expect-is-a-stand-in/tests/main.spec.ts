import { test, expect } from './support';

const initials = (name: string) => name.split(' ').map(part => part[1]).join('');

test('makes initials from a name', () => {
  expect(initials('Ines Duarte')).toBe('ID');
});
