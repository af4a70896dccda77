package dev.faultline.replica;

import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.replica.control.Setting;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * The VMI sidecar, or the injector of a local run. It listens on no port: it dials its run's orchestrator, which must
 * prove the run's secret.
 */
public final class InjectorMain {
    /** The supervisors' process id and the number of replicas follow it, and the injector ends with its standard input. */
    public static final String LOCAL = "--local";

    /** An injector dials with this plus its replica's id. */
    public static final int FIRST_ID = 1000;

    private static final int WARM_UP_WRITES = 300;

    private InjectorMain() {}

    /** In a pod, the one argument is the user id of the replica. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Jvm.haltOnUncaughtException();
        if (Injector.isPossible()) {
            Injector.warmUp(WARM_UP_WRITES);
        }
        if (args[0].equals(LOCAL)) {
            for (int replica = 0; replica < Integer.parseInt(args[2]); replica++) {
                serve(replica, Injector.belowSupervisor(replica, Long.parseLong(args[1])));
            }
            System.in.transferTo(OutputStream.nullOutputStream());
            Runtime.getRuntime().halt(0);
        } else {
            int replica = Integer.parseInt(Setting.REPLICA.require());
            serve(replica, Injector.inPod(replica, Long.parseLong(args[0])));
            // It stays after its dismissal, as the kubelet would start it again.
            Thread.currentThread().join();
        }
    }

    private static void serve(int replica, Injector injector) {
        URI orchestrator = URI.create("tcp://" + Setting.ORCHESTRATOR.require());
        var uplink = new Uplink(
                InetSocketAddress.createUnresolved(orchestrator.getHost(), orchestrator.getPort()),
                Setting.secret(),
                FIRST_ID + replica,
                new Notice.Hello(0, "", Optional.empty()));
        Thread.ofPlatform().name("injector-" + replica).start(() -> {
            try {
                uplink.serve(order -> {
                    if (order instanceof Order.Inject(var shot, var symbols)) {
                        uplink.send(new Notice.Reports(List.of(injector.fire(shot, symbols))));
                    }
                });
                uplink.send(new Notice.Goodbye());
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
