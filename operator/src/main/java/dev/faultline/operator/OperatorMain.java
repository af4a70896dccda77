package dev.faultline.operator;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;

/** The operator's process. It acts on the cluster that it runs in, and never on one from a kubeconfig. */
@QuarkusMain
public final class OperatorMain {
    private OperatorMain() {}

    public static void main(String[] args) {
        if (System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            System.err.println("the operator runs only in a pod; install it with: helm install faultline ./helm");
            System.exit(2);
        }
        System.setProperty("kubernetes.auth.tryKubeConfig", "false");
        Quarkus.run(args);
    }
}
