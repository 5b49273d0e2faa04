import { Stack, type Duration } from 'aws-cdk-lib';
import * as apigateway from 'aws-cdk-lib/aws-apigateway';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import type * as lambda from 'aws-cdk-lib/aws-lambda';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { BINARY_TYPES } from '../functions/http/binary-types.ts';
import type { StageSettings } from './stage.ts';

export interface AgentDoorProps {
  readonly stage: StageSettings;
  readonly handler: lambda.IFunction;
  readonly timeout: Duration;
}

/** A REST API that streams its replies, and that only a client with a certificate from the Puppet CA can reach. */
export class AgentDoor extends Construct {
  /** The name that the stage's domain must resolve to. */
  readonly target: string;

  constructor(scope: Construct, id: string, { stage, handler, timeout }: AgentDoorProps) {
    super(scope, id);
    const api = new apigateway.LambdaRestApi(this, 'Api', {
      restApiName: `${Stack.of(this).stackName}-agent`,
      handler,
      integrationOptions: {
        responseTransferMode: apigateway.ResponseTransferMode.STREAM,
        timeout,
        allowTestInvoke: false,
      },
      endpointTypes: [apigateway.EndpointType.REGIONAL],
      binaryMediaTypes: BINARY_TYPES,
      // The default endpoint asks for no client certificate.
      disableExecuteApiEndpoint: true,
      cloudWatchRole: false,
    });
    api.node.tryRemoveChild('Endpoint');
    // An agent tries again only if it is told when.
    api.addGatewayResponse('Throttled', {
      type: apigateway.ResponseType.THROTTLED,
      responseHeaders: { 'Retry-After': "'30'" },
    });

    const { bucket, key, version } = stage.truststore;
    const domain = new apigateway.DomainName(this, 'Domain', {
      domainName: stage.domain,
      certificate: acm.Certificate.fromCertificateArn(this, 'Certificate', stage.certificateArn),
      endpointType: apigateway.EndpointType.REGIONAL,
      securityPolicy: apigateway.SecurityPolicy.TLS_1_2,
      mtls: { bucket: s3.Bucket.fromBucketName(this, 'Truststore', bucket), key, version },
      mapping: api,
    });
    const resource = domain.node.defaultChild as apigateway.CfnDomainName;
    resource.ownershipVerificationCertificateArn = stage.ownershipCertificateArn;
    this.target = domain.domainNameAliasDomainName;
  }
}
