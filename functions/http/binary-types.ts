/** The API's `binaryMediaTypes`. A request of any other type reaches a function as UTF-8 text. */
export const BINARY_TYPES = ['application/octet-stream'];
