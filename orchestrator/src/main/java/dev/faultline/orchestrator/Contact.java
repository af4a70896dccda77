package dev.faultline.orchestrator;

import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.replica.control.Outbox;
import dev.faultline.transport.ControlChannel;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.function.Consumer;

/** One connection from a supervisor that has proved the run's secret. */
final class Contact implements AutoCloseable {
    private final ControlChannel channel;
    private final Notice.Hello hello;
    private final Outbox orders;

    /** Waits for the supervisor's greeting. */
    Contact(ControlChannel channel) throws IOException {
        this.channel = channel;
        if (!(Notice.CODEC.decode(channel.receive()) instanceof Notice.Hello greeting)) {
            throw new ProtocolException("the supervisor did not begin with its greeting");
        }
        hello = greeting;
        orders = new Outbox("orders-" + channel.replica(), channel::send, channel::close);
    }

    int replica() {
        return channel.replica();
    }

    Notice.Hello hello() {
        return hello;
    }

    /** Never blocks. */
    void send(Order order) {
        orders.send(order);
    }

    /** Passes on each notice, and returns after the supervisor's goodbye. Any other end is an exception. */
    void listen(Consumer<Notice> listener) throws IOException {
        Notice notice;
        do {
            notice = Notice.CODEC.decode(channel.receive());
            listener.accept(notice);
        } while (!(notice instanceof Notice.Goodbye));
    }

    /** Sends the supervisor away, and returns when it has left. */
    void dismiss() throws IOException {
        send(new Order.Dismiss());
        listen(_ -> {});
    }

    @Override
    public void close() {
        orders.close();
        channel.close();
    }
}
