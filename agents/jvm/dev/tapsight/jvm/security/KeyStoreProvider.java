package dev.tapsight.jvm.security;

import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.function.Supplier;

/** AndroidKeyStore, in software. Its keys are ordinary ones, so Java's own ciphers take them. */
public final class KeyStoreProvider extends Provider {
  private static final long serialVersionUID = 1;

  /** Java calls this when an app first asks for the provider. */
  public KeyStoreProvider() {
    super("AndroidKeyStore", "1", "A key store in a file");
    add("KeyStore", "AndroidKeyStore", FileKeyStore::new);
    for (String algorithm : List.of("AES", "HmacSHA1", "HmacSHA224", "HmacSHA256", "HmacSHA384", "HmacSHA512")) {
      add("KeyGenerator", algorithm, () -> new SecretKeyMaker(algorithm));
    }
    for (String algorithm : List.of("RSA", "EC")) {
      add("KeyPairGenerator", algorithm, () -> new KeyPairMaker(algorithm));
    }
  }

  /** Lists this provider and Bouncy Castle, which Android has too. Neither is loaded until it is needed. */
  public static void install() {
    int position = 1;
    while (Security.getProperty("security.provider." + position) != null) {
      position++;
    }
    Security.setProperty("security.provider." + position, "dev.tapsight.jvm.security.KeyStoreProvider");
    Security.setProperty("security.provider." + (position + 1), "org.bouncycastle.jce.provider.BouncyCastleProvider");
  }

  private void add(String type, String algorithm, Supplier<Object> create) {
    putService(new Service(this, type, algorithm, getClass().getName(), null, null) {
      @Override
      public Object newInstance(Object parameter) {
        return create.get();
      }
    });
  }
}
