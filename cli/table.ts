export function printTable(rows: readonly string[][]): void {
  const widths = rows.reduce((most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)), [0]);
  for (const row of rows)
    console.log(
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

export const shortId = (codeId: string | undefined): string => codeId?.slice(0, 12) ?? '-';
export const shortTime = (iso: string | undefined): string => iso?.replace(/\.\d+/, '') ?? '-';
