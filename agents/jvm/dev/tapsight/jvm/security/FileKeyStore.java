package dev.tapsight.jvm.security;

import android.security.keystore.KeyGenParameterSpec;
import dev.tapsight.jvm.Reports;
import dev.tapsight.jvm.system.Phone;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.security.InvalidAlgorithmParameterException;
import java.security.Key;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.KeyStoreSpi;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.UnrecoverableEntryException;
import java.security.cert.Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.Map;
import java.util.TreeMap;

/** The app's keys, in a file beside its data. As on a phone, each change is stored at once and needs no password. */
final class FileKeyStore extends KeyStoreSpi {
  private static final String FILE = "keys";

  /** It has a key, certificates, or both. */
  private record Item(Key key, Certificate[] chain, Date created) implements Serializable {}

  static KeyGenParameterSpec check(AlgorithmParameterSpec parameters) throws InvalidAlgorithmParameterException {
    if (!(parameters instanceof KeyGenParameterSpec spec)) {
      throw new InvalidAlgorithmParameterException("Cannot initialize without a KeyGenParameterSpec parameter");
    }
    if (spec.isUserAuthenticationRequired()) {
      Reports.gap("screen lock or biometrics");
      throw new InvalidAlgorithmParameterException(
          "Secure lock screen must be enabled to create keys requiring user authentication");
    }
    return spec;
  }

  /** With neither a key nor a chain, it deletes the entry. */
  static synchronized void put(String alias, Key key, Certificate[] chain) {
    Map<String, Item> items = items();
    items.compute(alias, (name, old) -> key == null && chain == null ? null : new Item(key, chain, new Date()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(items);
    } catch (IOException unwritable) {
      throw new ProviderException(unwritable);
    }
    Phone.save(FILE, bytes.toByteArray());
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Item> items() {
    byte[] saved = Phone.load(FILE);
    try {
      return saved == null ? new TreeMap<>()
                           : (Map<String, Item>) new ObjectInputStream(new ByteArrayInputStream(saved)).readObject();
    } catch (IOException | ClassNotFoundException damaged) {
      throw new ProviderException(damaged);
    }
  }

  private static Item item(String alias) {
    return items().getOrDefault(alias, new Item(null, null, null));
  }

  @Override
  public Key engineGetKey(String alias, char[] password) {
    return item(alias).key();
  }

  @Override
  public Certificate[] engineGetCertificateChain(String alias) {
    return item(alias).chain();
  }

  @Override
  public Certificate engineGetCertificate(String alias) {
    return item(alias).chain() == null ? null : item(alias).chain()[0];
  }

  @Override
  public KeyStore.Entry engineGetEntry(String alias, KeyStore.ProtectionParameter protection)
      throws KeyStoreException, NoSuchAlgorithmException, UnrecoverableEntryException {
    return super.engineGetEntry(alias, engineIsKeyEntry(alias) ? new KeyStore.PasswordProtection(null) : null);
  }

  @Override
  public void engineSetEntry(String alias, KeyStore.Entry entry, KeyStore.ProtectionParameter protection)
      throws KeyStoreException {
    super.engineSetEntry(
        alias, entry, entry instanceof KeyStore.TrustedCertificateEntry ? null : new KeyStore.PasswordProtection(null));
  }

  @Override
  public Date engineGetCreationDate(String alias) {
    return item(alias).created();
  }

  @Override
  public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
    put(alias, key, chain);
  }

  @Override
  public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) throws KeyStoreException {
    throw new KeyStoreException("Operation not supported because key encoding is unknown");
  }

  @Override
  public void engineSetCertificateEntry(String alias, Certificate certificate) {
    put(alias, null, new Certificate[] {certificate});
  }

  @Override
  public void engineDeleteEntry(String alias) {
    put(alias, null, null);
  }

  @Override
  public Enumeration<String> engineAliases() {
    return Collections.enumeration(items().keySet());
  }

  @Override
  public boolean engineContainsAlias(String alias) {
    return items().containsKey(alias);
  }

  @Override
  public int engineSize() {
    return items().size();
  }

  @Override
  public boolean engineIsKeyEntry(String alias) {
    return item(alias).key() != null;
  }

  @Override
  public boolean engineIsCertificateEntry(String alias) {
    return engineContainsAlias(alias) && !engineIsKeyEntry(alias);
  }

  @Override
  public String engineGetCertificateAlias(Certificate certificate) {
    return items()
        .keySet()
        .stream()
        .filter(alias -> certificate.equals(engineGetCertificate(alias)))
        .findFirst()
        .orElse(null);
  }

  @Override
  public void engineStore(OutputStream stream, char[] password) {
    throw new UnsupportedOperationException("Can not serialize AndroidKeyStore to OutputStream");
  }

  @Override
  public void engineLoad(InputStream stream, char[] password) {}

  @Override
  public void engineLoad(KeyStore.LoadStoreParameter parameter) {}
}
