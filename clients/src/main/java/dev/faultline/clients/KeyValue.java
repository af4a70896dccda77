package dev.faultline.clients;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** A store of numbered keys, with clients that read and write uniformly drawn ones. */
public final class KeyValue implements ApplicationProvider {
    static final byte GET = 0;
    static final byte PUT = 1;

    private static final Parameter.Count KEYS =
            new Parameter.Count("keys", 1000, 1, 10_000_000, "How many keys there are");
    private static final Parameter.Share READS = new Parameter.Share("reads", 0.5, "The share of requests that read");

    @Override
    public String name() {
        return "kv";
    }

    @Override
    public String description() {
        return "A key-value store whose values have payloadBytes; reads are ordered like writes";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(KEYS, READS);
    }

    @Override
    public long maxStateBytes(Parameters parameters, int payloadBytes) {
        return (long) parameters.get(KEYS) * (Integer.BYTES + payloadBytes);
    }

    @Override
    public Application createApplication(Parameters parameters) {
        return new Store(parameters.get(KEYS));
    }

    @Override
    public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
        var payloads = new Payloads(setup);
        int keys = setup.parameters().get(KEYS);
        double reads = setup.parameters().get(READS);
        ClientEmulator client = request -> {
            boolean read = setup.random().nextDouble() < reads;
            request.put(read ? GET : PUT).putInt(setup.random().nextInt(keys));
            if (!read) {
                payloads.putNext(request);
            }
        };
        return _ -> client;
    }

    /** A request is an operation, a key and, to write, the value. A key that was never written reads as empty. */
    private static final class Store implements Application {
        private final byte[][] values;

        Store(int keys) {
            values = new byte[keys][];
            Arrays.fill(values, new byte[0]);
        }

        @Override
        public void execute(ByteBuffer request, ByteBuffer reply) {
            // A faulty leader can order any bytes, and they must not stop the correct replicas.
            if (request.remaining() < Byte.BYTES + Integer.BYTES || request.remaining() > MAX_MESSAGE_BYTES) {
                return;
            }
            byte operation = request.get();
            int key = Math.floorMod(request.getInt(), values.length);
            if (operation == GET) {
                reply.put(values[key]);
                return;
            }
            if (values[key].length != request.remaining()) {
                values[key] = new byte[request.remaining()];
            }
            request.get(values[key]);
        }

        @Override
        public void save(DataOutput out) throws IOException {
            for (byte[] value : values) {
                out.writeInt(value.length);
                out.write(value);
            }
        }

        @Override
        public void load(DataInput in) throws IOException {
            for (int key = 0; key < values.length; key++) {
                values[key] = new byte[in.readInt()];
                in.readFully(values[key]);
            }
        }
    }
}
