package dev.faultline.testkit;

/** What {@link RandomFaults} draws from. All but {@link #LASTING} heal. */
public enum FaultKind {
    /** Any replicas crash, and restart from their storage. */
    CRASH,
    /** Up to f replicas restart without their storage. Only for algorithms that tolerate lies. */
    WIPE,
    /** Messages are lost for good: all, a share, or those of some types. */
    OMISSION,
    /** Links become slow, narrow or lossy. */
    NETWORK,
    /** Links are cut, in one direction or both. */
    PARTITION,
    /** Up to f replicas, the wiped ones included, stay down. Where lies are tolerated, they may omit instead. */
    LASTING
}
