export function scanner(text: string) {
  const words = text.split(' ');
  return {
    words,
    expect(word: string) {
      if (words.shift() !== word) throw new SyntaxError(`${word} is missing`);
    },
  };
}

export class Exam {
  status = 'open';
  constructor(public questions: string[]) {}
  skip() {
    this.questions.shift();
  }
  only(topic: string) {
    this.questions = this.questions.filter(question => question.startsWith(topic));
  }
  fail() {
    this.status = 'failed';
  }
}
