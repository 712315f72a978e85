package dev.tapsight.apps

import androidx.compose.foundation.Image
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.height
import androidx.compose.foundation.layout.offset
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.layout.width
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Share
import androidx.compose.material3.Icon
import androidx.compose.material3.IconButton
import androidx.compose.material3.LocalContentColor
import androidx.compose.material3.Text as PlainText
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.graphics.painter.ColorPainter
import androidx.compose.ui.platform.LocalContext
import androidx.compose.ui.unit.dp

/** Material's text, with the fault that the app's link asks for: `?fault=KIND&on=TEXT`. */
@Composable
fun Text(text: String, modifier: Modifier = Modifier) {
    val link = (LocalContext.current as? App)?.intent?.data
    when (link?.takeIf { it.getQueryParameter("on") == text }?.getQueryParameter("fault")) {
        "contrast" -> PlainText(text, modifier, LocalContentColor.current.copy(0.2f))
        "clipped-down" -> PlainText(text, modifier.height(11.dp))
        "clipped-across" -> PlainText(text, modifier.width((text.length * 4).dp), softWrap = false)
        "leaked-value" -> PlainText("Hello, null", modifier)
        "overlap" ->
            Box(modifier) {
                PlainText(text)
                PlainText(text.reversed(), Modifier.offset(9.dp, 4.dp))
            }
        "no-name" ->
            Row(modifier) {
                IconButton({}) { Icon(Icons.Default.Share, null) }
                PlainText(text)
            }
        "broken-image" ->
            Row(modifier) {
                Image(
                    ColorPainter(Color.Transparent),
                    "Photo",
                    Modifier.offset((-2).dp).size(24.dp),
                )
                PlainText(text)
            }
        else -> PlainText(text, modifier)
    }
}
