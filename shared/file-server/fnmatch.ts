type Token = '*' | ((character: string) => boolean);

function characterClass(body: string): Token {
  const isNegated = /^[!^]/.test(body);
  const ranges = Array.from(body.slice(isNegated ? 1 : 0).matchAll(/\\?(.)(?:-\\?(.))?/gsu));
  return (character) => ranges.some(([, from = '', to = from]) => from <= character && character <= to) !== isNegated;
}

function toToken([written, set, literal]: RegExpExecArray): Token {
  if (set !== undefined) return characterClass(set);
  if (written === '*') return '*';
  // An unclosed bracket matches nothing.
  if (written === '?' || written === '[') return () => written === '?';
  return (character) => character === literal;
}

/** Ruby's `File.fnmatch?` with no flags, for one name. It does not go through a RegExp, since agents choose patterns. */
export function fnmatcher(pattern: string): (name: string) => boolean {
  const tokens = Array.from(pattern.matchAll(/\[((?:\\.|[^\]\\])*)\]|\\?(.)/gsu), toToken);
  const allowsDot = /^\\?\./.test(pattern);
  return (name) => {
    if (name.startsWith('.') && !allowsDot) return false;
    const characters = Array.from(name);
    let [next, star, resume] = [0, -1, 0];
    for (let at = 0; at < characters.length;) {
      const token = tokens[next];
      if (token === '*') [star, resume] = [next++, at];
      else if (token?.(characters[at] ?? '')) [next, at] = [next + 1, at + 1];
      else if (star >= 0) [next, at] = [star + 1, ++resume];
      else return false;
    }
    return tokens.slice(next).every((token) => token === '*');
  };
}
