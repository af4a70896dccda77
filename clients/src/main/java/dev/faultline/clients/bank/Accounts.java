package dev.faultline.clients.bank;

import dev.faultline.api.Application;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * A request is a source, a destination, an amount and a memo. It moves the amount if the source has it, so an amount of
 * zero only reads. The reply says whether it did, and gives the source's balance.
 */
final class Accounts implements Application {
    private static final int REQUEST_BYTES = 2 * Integer.BYTES + Long.BYTES;

    private final long[] balances;
    private final long total;

    Accounts(int accounts, long balance) {
        balances = new long[accounts];
        Arrays.fill(balances, balance);
        total = accounts * balance;
    }

    @Override
    public void execute(ByteBuffer request, ByteBuffer reply) {
        if (request.remaining() < REQUEST_BYTES) {
            return;
        }
        int from = Math.floorMod(request.getInt(), balances.length);
        int to = Math.floorMod(request.getInt(), balances.length);
        long amount = request.getLong();
        boolean covered = amount >= 0 && amount <= balances[from];
        if (covered) {
            balances[from] -= amount;
            balances[to] += amount;
        }
        reply.put((byte) (covered ? 1 : 0)).putLong(balances[from]);
    }

    @Override
    public Optional<String> brokenInvariant() {
        long sum = Arrays.stream(balances).sum();
        return sum == total ? Optional.empty() : Optional.of("the accounts hold " + sum + ", not " + total);
    }

    @Override
    public void save(DataOutput out) throws IOException {
        for (long balance : balances) {
            out.writeLong(balance);
        }
    }

    @Override
    public void load(DataInput in) throws IOException {
        for (int account = 0; account < balances.length; account++) {
            balances[account] = in.readLong();
        }
    }
}
