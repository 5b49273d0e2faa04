export type LogFields = Record<string, unknown>;

/** The part of Powertools' logger that the handlers use. */
export interface Log {
  info(message: string, fields: LogFields): void;
  warn(message: string, fields: LogFields): void;
  error(message: string, fields: LogFields): void;
}
