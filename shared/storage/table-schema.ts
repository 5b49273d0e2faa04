/** The table's attributes that DynamoDB itself knows of. CDK and the local stand-in both create it from these. */
export const TABLE_SCHEMA = { partitionKey: 'kind', sortKey: 'name', timeToLive: 'expires' } as const;
