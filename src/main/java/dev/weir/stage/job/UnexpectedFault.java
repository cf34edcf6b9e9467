package dev.weir.stage.job;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.StorageException;
import dev.weir.stage.store.UnknownFormatException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns an unexpected exception into the failure of one job, so that the stage goes on. */
public final class UnexpectedFault {
  private static final Logger LOG = LoggerFactory.getLogger(UnexpectedFault.class);

  private UnexpectedFault() {}

  /** Logs it, and gives the fault for the job. Throws it again if the job is not its cause. */
  public static Fault fault(Throwable thrown) {
    if (thrown instanceof StorageException || thrown instanceof UnknownFormatException) {
      throw (RuntimeException) thrown;
    }
    LOG.error("An event met a fault in Weir", thrown);
    String cause =
        thrown instanceof DamagedValueException ? thrown.getMessage() : thrown.toString();
    return new Fault(Reason.EXTRACT_ERROR, "Weir failed on this event: " + cause);
  }
}
