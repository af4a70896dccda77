package dev.faultline.replica.control;

import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Sends orders from a thread of its own, so that a receiver that has stopped reading holds up nobody. */
public final class Outbox implements AutoCloseable {
    private static final int MOST_WAITING = 4096;

    /** A blocking way to the receiver. */
    public interface Sender {
        void send(byte[] message) throws IOException;
    }

    private final BlockingQueue<byte[]> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final Runnable cutOff;
    private final Thread thread;

    /** @param cutOff ends the receiver's connection or process, when it is too far behind; it must not block */
    public Outbox(String name, Sender sender, Runnable cutOff) {
        this.cutOff = cutOff;
        this.thread = Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                while (true) {
                    sender.send(waiting.take());
                }
            } catch (IOException | InterruptedException _) {
                // The receiver is gone, which those who read from it notice and report.
            }
        });
    }

    public void send(Order order) {
        if (!waiting.offer(Order.CODEC.encode(order))) {
            cutOff.run();
        }
    }

    /** Drops the orders that still wait. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
