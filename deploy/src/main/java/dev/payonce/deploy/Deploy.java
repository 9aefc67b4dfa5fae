package dev.payonce.deploy;

import software.amazon.awscdk.App;

/** The CDK app. See docs/operators/aws.md. */
public final class Deploy {
    private Deploy() {}

    public static void main(String[] args) {
        App app = new App();
        try {
            new PayonceStack(app, Config.read(app.getNode()::tryGetContext));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
        app.synth();
    }
}
