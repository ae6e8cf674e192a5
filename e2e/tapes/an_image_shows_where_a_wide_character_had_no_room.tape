# The last column stays empty when a wide character wraps, so an image under the text shows there.
Key Ctrl+b :
Type set-option host.images blocks
Key Enter
Type xxxxxxxxxxxxxxxxxxxxxxxxxxxxx
Key Ctrl+F6
