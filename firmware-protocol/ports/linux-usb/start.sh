#!/usr/bin/env bash
# Usage: start.sh VENDOR_ID PRODUCT_ID SERIAL CONTROLLER PROGRAM [ARGUMENT...]
# Makes a USB gadget, starts the program with its FunctionFS folder as the last argument, and plugs it in.
# The serial number is that of the board's identity, and /sys/class/udc lists the controllers.
set -euo pipefail
gadget=/sys/kernel/config/usb_gadget/albedo
folder=/run/albedo-usb

mkdir -p $gadget/{strings/0x409,configs/c.1,functions/ffs.albedo} $folder
echo "$1" >$gadget/idVendor
echo "$2" >$gadget/idProduct
echo "$3" >$gadget/strings/0x409/serialnumber
ln -s $gadget/functions/ffs.albedo $gadget/configs/c.1/
mount -t functionfs albedo $folder

"${@:5}" $folder &
until [[ -e $folder/ep2 ]]; do
    kill -0 $!
    sleep 0.1
done
echo "$4" >$gadget/UDC
