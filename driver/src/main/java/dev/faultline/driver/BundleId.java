package dev.faultline.driver;

record BundleId(int generator, long sequence) {
    /** As it follows the word "bundle". */
    @Override
    public String toString() {
        return generator == 0 ? Long.toString(sequence) : sequence + " of generator " + generator;
    }
}
