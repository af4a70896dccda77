package dev.faultline.orchestrator;

import dev.faultline.replica.control.Order;
import dev.faultline.transport.ControlChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Accepts supervisors, each on a thread of its own. */
final class ControlServer implements AutoCloseable {
    /** How many connections may be in their handshake. A supervisor that is turned away dials again. */
    private static final int MOST_STRANGERS = 256;

    private static final Duration FAREWELL = Duration.ofSeconds(10);

    /** Serves one supervisor until it leaves. */
    interface Handler {
        void serve(Contact contact) throws IOException;
    }

    private final ServerSocket listener = new ServerSocket();
    private final byte[] secret;
    private final Semaphore strangers = new Semaphore(MOST_STRANGERS);

    // Guarded by this.
    private final Set<Contact> contacts = new HashSet<>();
    private boolean closing;

    ControlServer(InetSocketAddress address, byte[] secret) throws IOException {
        this.secret = secret;
        try {
            listener.bind(address, MOST_STRANGERS);
        } catch (IOException e) {
            listener.close();
            throw new IOException("cannot listen for supervisors on " + address + ": " + e.getMessage(), e);
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    void start(Handler handler) {
        Thread.ofPlatform().daemon().name("control").start(() -> {
            try {
                while (true) {
                    admit(listener.accept(), handler);
                }
            } catch (IOException e) {
                if (!listener.isClosed()) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }

    private void admit(Socket socket, Handler handler) throws IOException {
        if (strangers.tryAcquire()) {
            Thread.ofPlatform().daemon().name("supervisor").start(() -> serve(socket, handler));
        } else {
            socket.close();
        }
    }

    private void serve(Socket socket, Handler handler) {
        try (socket;
                Contact contact = greet(socket)) {
            try {
                enter(contact);
                handler.serve(contact);
            } finally {
                leave(contact);
            }
        } catch (IOException _) {
            // A stranger, or a break that the handler has dealt with.
        }
    }

    private Contact greet(Socket socket) throws IOException {
        try {
            return new Contact(ControlChannel.accept(socket, secret));
        } finally {
            strangers.release();
        }
    }

    private synchronized void enter(Contact contact) {
        contacts.add(contact);
        if (closing) {
            contact.send(new Order.Dismiss());
        }
    }

    private synchronized void leave(Contact contact) {
        contacts.remove(contact);
        notifyAll();
    }

    /** Dismisses the supervisors, and gives them a while to hand in the rest of their logs. */
    @Override
    public synchronized void close() {
        closing = true;
        contacts.forEach(contact -> contact.send(new Order.Dismiss()));
        long deadline = System.nanoTime() + FAREWELL.toNanos();
        try (listener) {
            while (!contacts.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        contacts.forEach(Contact::close);
    }
}
