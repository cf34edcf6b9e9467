package dev.weir.event;

/**
 * The names by which users know the engine's settings. The options are declared with these, and the
 * engine's messages use them to say which setting to change. They are constants, and no enum, since
 * annotations take only those.
 */
public final class Flag {
  // The HTTP API
  public static final String WEB_PORT = "--web-port";
  public static final String WEB_HOST = "--web-host";
  public static final String WEB_NAME = "--web-name";

  // Requests
  public static final String CONCURRENCY = "--concurrency";
  public static final String PER_HOST = "--per-host";
  public static final String DELAY = "--delay";
  public static final String RETRIES = "--retries";
  public static final String IGNORE_ROBOTS = "--ignore-robots";
  public static final String ALLOW_NETWORK = "--allow-network";
  public static final String HEADER = "--header";
  public static final String USER_AGENT = "--user-agent";
  public static final String PROXY = "--proxy";
  public static final String TRUST_PROXY = "--trust-proxy";
  public static final String SITES = "--sites";
  public static final String CACERT = "--cacert";
  public static final String BASE_URL = "--base-url";

  // Limits
  public static final String MAX_BODY = "--max-body";
  public static final String MAX_FILE = "--max-file";
  public static final String MAX_RESULT = "--max-result";
  public static final String MAX_PAGES = "--max-pages";
  public static final String TIMEOUT = "--timeout";
  public static final String EXTRACT_TIMEOUT = "--extract-timeout";
  public static final String STEP_TIMEOUT = "--step-timeout";

  // Queries and folders
  public static final String XPATH = "--xpath";
  public static final String CSS = "--css";
  public static final String RECIPE = "--recipe";
  public static final String RECIPE_NAME = "--recipe-name";
  public static final String RENDER = "--render";
  public static final String STEP = "--step";
  public static final String RECIPES = "--recipes";
  public static final String PLUGINS = "--plugins";
  public static final String FILES = "--files";

  /** For messages that ask for a query. */
  public static final String ANY_QUERY = XPATH + ", " + CSS + " or " + RECIPE;

  // The cache and the browser
  public static final String CACHE = "--cache";
  public static final String CACHE_FOR = "--cache-for";
  public static final String CACHE_SIZE = "--cache-size";
  public static final String CACHE_KEY = "--cache-key";
  public static final String OFFLINE = "--offline";
  public static final String BROWSER = "--browser";
  public static final String BROWSER_PAGES = "--browser-pages";
  public static final String NO_BROWSER_SANDBOX = "--no-browser-sandbox";

  // Kafka and the service
  public static final String BOOTSTRAP = "--bootstrap";
  public static final String KAFKA_CONFIG = "--kafka-config";
  public static final String SCHEMA_REGISTRY = "--schema-registry";
  public static final String NAME = "--name";
  public static final String PORT = "--port";
  public static final String DATA = "--data";
  public static final String PARTITIONS = "--partitions";
  public static final String HTTP_HOST = "--http-host";
  public static final String HTTP_PORT = "--http-port";
  public static final String LOG = "--log";

  private Flag() {}
}
