/** Where the AWS clients go and who they are. What is left out comes from the SDK's usual sources. */
export interface ClientOptions {
  readonly region?: string;
  readonly endpoint?: string;
  readonly credentials?: { readonly accessKeyId: string; readonly secretAccessKey: string };
}
