/** The AWS CDK app, which describes a whole deployment as one CloudFormation stack. */
@NullMarked
package dev.payonce.deploy;

import org.jspecify.annotations.NullMarked;
