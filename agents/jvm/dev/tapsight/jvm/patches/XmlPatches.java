package dev.tapsight.jvm.patches;

import android.util.Xml;
import dev.tapsight.jvm.link.Replaces;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;

/** Android's SAX parser is native code, so Java's own does its work. */
public final class XmlPatches {
  private XmlPatches() {}

  @Replaces("android.util.Xml")
  public static void parse(String xml, ContentHandler handler) throws IOException, SAXException {
    parse(new StringReader(xml), handler);
  }

  @Replaces("android.util.Xml")
  public static void parse(Reader xml, ContentHandler handler) throws IOException, SAXException {
    read(new InputSource(xml), handler);
  }

  @Replaces("android.util.Xml")
  public static void parse(InputStream xml, Xml.Encoding encoding, ContentHandler handler)
      throws IOException, SAXException {
    InputSource source = new InputSource(xml);
    source.setEncoding(encoding.name().replace('_', '-'));
    read(source, handler);
  }

  private static void read(InputSource source, ContentHandler handler) throws IOException, SAXException {
    try {
      XMLReader reader = SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
      reader.setContentHandler(handler);
      // Unlike Java's parser, Android's never fetches a DTD or an entity.
      reader.setEntityResolver((name, address) -> new InputSource(new StringReader("")));
      reader.parse(source);
    } catch (ParserConfigurationException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
