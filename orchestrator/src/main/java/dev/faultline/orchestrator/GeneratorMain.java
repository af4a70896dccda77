package dev.faultline.orchestrator;

import dev.faultline.api.Bytes;
import dev.faultline.core.Catalog;
import dev.faultline.core.Clock;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.driver.Directive;
import dev.faultline.driver.Dispatch;
import dev.faultline.driver.Generator;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.replica.Uplink;
import dev.faultline.replica.control.HeapKeeper;
import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.replica.control.Setting;
import dev.faultline.transport.NodeLoop;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** The process of a load generator beside the orchestrator's. It listens on no port: it dials the orchestrator and the replicas. */
public final class GeneratorMain {
    /** The generator then ends with its standard input. */
    static final String LOCAL = "--local";

    /** A generator dials with this plus its number. */
    static final int FIRST_ID = 2000;

    private record Running(NodeLoop loop, Generator generator) {}

    private final int self = Integer.parseInt(Setting.GENERATOR.require());
    private final Uplink uplink = new Uplink(
            Setting.orchestrator(), Setting.secret(), FIRST_ID + self, new Notice.Hello(0, "", Optional.empty()));
    private @Nullable Running running;

    private GeneratorMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Jvm.haltOnUncaughtException();
        HeapKeeper.startIfAsked();
        var process = new GeneratorMain();
        var dismissed = new CountDownLatch(1);
        Thread.ofPlatform().daemon().name("uplink").start(() -> process.serve(dismissed));
        if (List.of(args).contains(LOCAL)) {
            System.in.transferTo(OutputStream.nullOutputStream());
            Runtime.getRuntime().halt(0);
        }
        process.uplink.lingerOnExit(dismissed);
        // It stays after its dismissal, as the kubelet would start it again.
        Thread.currentThread().join();
    }

    private void serve(CountDownLatch dismissed) {
        try {
            uplink.serve(this::obey);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        uplink.send(new Notice.Goodbye());
        dismissed.countDown();
    }

    private void obey(Order order) {
        if (order instanceof Order.Assign || order instanceof Order.Dismiss) {
            if (running != null) {
                running.loop().close();
            }
            running = order instanceof Order.Assign(var plan) ? start(plan) : null;
            return;
        }
        NodeLoop loop = Objects.requireNonNull(running).loop();
        Generator generator = running.generator();
        switch (order) {
            case Order.Peers(var addresses) ->
                addresses.forEach((replica, address) -> loop.setAddress(replica, address.socket()));
            case Order.Apply(var conditions) -> loop.execute(() -> loop.configure(conditions.links()));
            case Order.Direct(Bytes encoded) -> {
                Directive directive = Directive.CODEC.decode(ByteBuffer.wrap(encoded.toArray()));
                loop.execute(() -> generator.obey(directive));
            }
            default -> throw new IllegalStateException("not for a load generator: " + order);
        }
    }

    private Running start(ExperimentPlan plan) {
        byte[] secret = Setting.secret();
        Clock clock = Clock.system();
        NodeLoop loop;
        try {
            loop = new NodeLoop(
                    new NodeLoop.Settings(
                            plan.replicas() + self, plan.lastNode(), secret, plan.seed(), Optional.empty()),
                    clock);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var generator = new Generator(
                Catalog.load(Setting.plugins()).deploy(plan),
                self,
                loop.wire(),
                () -> loop.counters().overflowed(),
                new RealCrypto(secret, plan.replicas()),
                clock,
                parcel -> uplink.send(new Notice.Parcel(Bytes.wrap(Dispatch.Parcel.CODEC.encode(parcel)))));
        loop.start(
                generator,
                cause -> Thread.getDefaultUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), cause));
        return new Running(loop, generator);
    }
}
