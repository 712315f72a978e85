package dev.tapsight.inbox

import android.os.Bundle
import androidx.activity.ComponentActivity
import androidx.activity.compose.setContent
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.lazy.LazyColumn
import androidx.compose.material3.Button
import androidx.compose.material3.Checkbox
import androidx.compose.material3.ListItem
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.OutlinedTextField
import androidx.compose.material3.Scaffold
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.remember
import androidx.compose.runtime.setValue
import androidx.compose.ui.Modifier

/** The Compose app whose start is timed. */
class Inbox : ComponentActivity() {
    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        setContent { MaterialTheme { Messages() } }
    }
}

@Composable
private fun Messages() {
    var search by remember { mutableStateOf("") }
    Scaffold(floatingActionButton = { Button({ search = "" }) { Text("First build") } }) { insets ->
        Column(Modifier.padding(insets)) {
            OutlinedTextField(search, { search = it }, label = { Text("Search") })
            LazyColumn {
                items(200) { number ->
                    ListItem(
                        { Text("Message $number") },
                        supportingContent = { Text("The text of message $number") },
                        trailingContent = { Checkbox(number % 3 == 0, {}) },
                    )
                }
            }
        }
    }
}
