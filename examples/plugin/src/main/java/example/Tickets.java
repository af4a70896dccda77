package example;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Parameters;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

public final class Tickets implements ApplicationProvider {
    @Override
    public String name() {
        return "tickets";
    }

    @Override
    public String description() {
        return "Hands out numbered tickets, up to four at a time";
    }

    @Override
    public Application createApplication(Parameters parameters) {
        return new Dispenser();
    }

    @Override
    public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
        return _ -> new Customer(setup);
    }

    private static final class Dispenser implements Application {
        private long issued;

        @Override
        public void execute(ByteBuffer request, ByteBuffer reply) {
            issued += request.getInt();
            reply.putLong(issued);
        }

        @Override
        public void save(DataOutput out) throws IOException {
            out.writeLong(issued);
        }

        @Override
        public void load(DataInput in) throws IOException {
            issued = in.readLong();
        }
    }

    private static final class Customer implements ClientEmulator {
        private final ClientSetup setup;
        private long last;

        Customer(ClientSetup setup) {
            this.setup = setup;
        }

        @Override
        public void nextRequest(ByteBuffer request) {
            request.putInt(setup.random().nextInt(1, 5));
        }

        @Override
        public void onReply(ByteBuffer reply) {
            long ticket = reply.getLong();
            if (ticket <= last) {
                setup.anomalies().accept("out of order: ticket " + ticket + " came after " + last);
            }
            last = ticket;
        }
    }
}
